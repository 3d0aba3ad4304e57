beamformer:
  _target_: stand_ins.busy

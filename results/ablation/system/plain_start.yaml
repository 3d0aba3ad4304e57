# `best`, refined from delay-and-sum.
defaults: [best, _self_]
beamformer:
  start:
    _target_: beambench.beamformers.delay_and_sum.delay_and_sum

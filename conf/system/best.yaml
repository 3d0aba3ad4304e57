# What we recommend: WPE, then superdirective weights, refined on the recording's own statistics.
filterbank: {bands: 512, overlap: 4, decimation: 256}
dereverberator: ${wpe}
beamformer:
  _target_: beambench.beamformers.refinement.refined
  start:
    _target_: beambench.beamformers.mvdr.superdirective
  iterations: 2

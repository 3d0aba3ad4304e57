# `wpe_mmi`, then the refinement of `best` for each speaker.
filterbank: {bands: 1024, overlap: 2, decimation: 256}
dereverberator: ${wpe}
separator:
  _target_: beambench.beamformers.refinement.refined
  start:
    _target_: beambench.beamformers.separation.mmi
    density: k0
    alpha: ${mmi.alpha}
    loading: ${mmi.loading}
    noise:
      _target_: beambench.beamformers.mvdr.diffuse_covariance
  iterations: 1  # more did worse on dev

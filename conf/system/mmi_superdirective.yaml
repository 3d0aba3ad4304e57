# `mmi_k0` from quiescent weights that reject diffuse noise, and with longer frames.
defaults: [mmi_k0, _self_]
filterbank: {bands: 1024, overlap: 2, decimation: 256}
separator:
  noise:
    _target_: beambench.beamformers.mvdr.diffuse_covariance

# `wpe_cacgmm_mvdr`, with the filter bank of `best`.
defaults: [wpe_cacgmm_mvdr, _self_]
filterbank: {bands: 1024, overlap: 2, decimation: 256}

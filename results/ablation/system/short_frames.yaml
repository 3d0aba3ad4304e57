# `best`, with half of the bands at the same frame rate.
defaults: [best, _self_]
filterbank: {bands: 512, overlap: 4, decimation: 256}

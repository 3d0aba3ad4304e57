# WPE, then AuxIVA, which then does better with shorter frames.
defaults: [auxiva, _self_]
filterbank: {bands: 1024, overlap: 2, decimation: 256}
dereverberator: ${wpe}

# WPE, then AuxIVA.
defaults: [auxiva, _self_]
dereverberator: ${wpe}

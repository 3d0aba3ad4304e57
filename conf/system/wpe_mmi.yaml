# WPE, then the best of the MMI systems.
defaults: [mmi_superdirective, _self_]
dereverberator: ${wpe}

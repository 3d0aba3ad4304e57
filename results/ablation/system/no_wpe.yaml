# `best`, without WPE.
defaults: [best, _self_]
dereverberator: null

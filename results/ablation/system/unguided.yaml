# `best`, with WPE taking the speech's power from the microphones.
defaults: [best, _self_]
dereverberator:
  power: null

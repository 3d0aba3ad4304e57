# `best`, with the superdirective weights kept.
defaults: [best, _self_]
beamformer:
  iterations: 0

# The MMI paper's table, two speakers at once, with a peer and our two additions.
systems:
  [sdm, ds, gss, mmi_gaussian, mmi_laplace, mmi_k0, mmi_gamma, mmi_superdirective, wpe_mmi, auxiva, ctm]
overlap: true

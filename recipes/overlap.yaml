# The MMI paper's table, two speakers at once, with our additions and a peer.
systems:
  [sdm, ds, gss, mmi_gaussian, mmi_laplace, mmi_k0, mmi_gamma,
   mmi_superdirective, wpe_mmi, wpe_mmi_refined, auxiva, wpe_auxiva, ctm]
overlap: true

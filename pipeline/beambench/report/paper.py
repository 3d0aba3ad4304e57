"""The word error rates that the MN paper prints, for passes 1 to 4 on MC-WSJ-AV. None is ours.

Kumatani, McDonough, Rauch, Klakow, Garner and Li, "Beamforming with a Maximum Negentropy
Criterion", IEEE Transactions on Audio, Speech, and Language Processing 17(5), 2009.
"""

from beambench.experiment.plan import Row

type Figures = tuple[float, float, float, float]

_TABLE_1: dict[str, Figures] = {
    "ds": (80.1, 39.9, 21.5, 17.8),
    "ds_pf": (79.0, 38.1, 20.2, 16.5),
    "mmse": (78.6, 35.4, 18.8, 14.8),
    "gev": (78.7, 35.5, 18.6, 14.5),
    "mn_gamma": (75.6, 34.9, 19.8, 15.8),
    "mn_gg1": (75.1, 32.7, 16.5, 13.2),
    "mn_gg2": (79.0, 37.2, 20.0, 16.7),
    "sdm": (87.0, 57.1, 32.8, 28.0),
    "ctm": (52.9, 21.5, 9.8, 6.7),
}
_ALPHA, _BANDS = 0.01, 256
_TABLE_2: dict[float, Figures] = {
    0: (72.7, 31.9, 16.4, 13.7),
    1e-3: (73.9, 32.2, 16.6, 13.6),
    1e-1: (76.2, 32.5, 17.5, 13.5),
}


def paper_figures(row: Row) -> Figures | None:
    """For the same system with the same settings, if the paper has it."""
    settings = row.chain.settings
    if row.chain.has_overlap or settings.room.get("walk_m_s"):  # its speakers are alone and still
        return None
    if not (beamformer := settings.system[row.system].beamformer):
        return _TABLE_1.get(row.system)
    filtered = bool(row.front_end.postfilter)
    if row.front_end.bank.bands != _BANDS or filtered != (row.system != "ds"):
        return None
    if (alpha := beamformer.get("alpha", _ALPHA)) == _ALPHA:
        return _TABLE_1.get(row.system)
    return _TABLE_2.get(alpha) if row.system == "mn_gg1" else None

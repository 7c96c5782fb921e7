from ufim.ui.frame import header

header("Experiments", "")

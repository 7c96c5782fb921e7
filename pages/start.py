from ufim.ui.frame import header

header("Start", "")

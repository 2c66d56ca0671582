from xwsat.settings import BACKENDS, MODES, Settings

__all__ = ["BACKENDS", "MODES", "Settings"]

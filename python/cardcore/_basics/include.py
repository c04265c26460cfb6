"""Where compiled callers find the headers."""

from pathlib import Path

_HEADER = Path("cardcore", "cardcore.h")


def get_include() -> str:
    """Return the folder to put on the include paths of Cython and of the C compiler.

    It holds `cardcore/capi.pxd` and `cardcore/cardcore.h`.
    """
    installed = Path(__file__).resolve().parents[2]
    # A wheel has the headers beside the Python files. A checkout keeps them with the Cython source.
    for folder in (installed, installed.parent / "src"):
        if (folder / _HEADER).is_file():
            return str(folder)
    raise FileNotFoundError(f"this installation of cardcore lacks {installed / _HEADER}")

"""The models that come with kpe."""

from pathlib import Path

from kpe_cli.errors import KpeError
from kpe_cli.records.document import Document

BUILT_IN = ("en-small", "multi", "en", "en-fast", "ar")
_FOLDER = Path(__file__).parent.parent / "pretrained"


def model_folder(name: str) -> Path:
    """A built-in name wins over a folder: write ./en for that."""
    folder = _FOLDER / name if name in BUILT_IN else Path(name).expanduser()
    if not folder.exists():
        raise KpeError(f"there is no model {name}; name a folder that kpe train wrote, or one of {', '.join(BUILT_IN)}")
    return folder


def built_in_for(document: Document, encoder_is_given: bool = False) -> str:
    """The packed models hold their own encoders, so a given one, or stored vectors, must be meant for `en`."""
    if document.language.code == "ar":
        return "ar"
    if encoder_is_given or document.vectors:
        return "en"
    return "en-small" if document.language.code == "en" else "multi"

"""gfxgen's interface is its command line and its headers. Nothing in this package is a public Python API."""

__version__ = "0.3.0"

"""From families to files: the templates' context, rendering, the banner and writing."""

"""From text to instructions: what each reads, writes and waits on."""

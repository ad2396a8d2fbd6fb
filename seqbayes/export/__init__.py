"""One module a format. Exporters read only the manifest, clips and stills."""

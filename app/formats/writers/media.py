"""Media types of the exports."""

TEXT = "text/plain; charset=utf-8"
TSV = "text/tab-separated-values; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
IMAGES = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}

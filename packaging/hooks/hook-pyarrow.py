"""In place of the usual hook, which takes the headers and the clients of cloud storage too."""

hiddenimports = [f"pyarrow.{name}" for name in ("compute", "pandas_compat", "vendored.version", "_acero", "_fs")]
excludedimports = [f"pyarrow.{name}" for name in ("_azurefs", "_gcsfs", "_hdfs", "_s3fs", "flight", "cuda")]

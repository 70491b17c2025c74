"""In place of the usual hook, which takes all of torch's modules, tests and programs."""

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs

module_collection_mode = "pyz+py"  # it reads its own source as it loads
binaries = [
    (source, folder)
    for source, folder in collect_dynamic_libs("torch")
    if not source.endswith(("_test.so", "_custom_ops.so", "_with_compiler.so")) and not folder.endswith("test")
]
datas = collect_data_files("torch", includes=["bin/torch_shm_manager"])  # it only checks that this is there
bindepend_symlink_suppression = ["**/torch/lib/*.so*"]

"""Run every benchmark that needs no outside data or program, in about 20 minutes."""

import importlib
import os
import platform

print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in "run_all widgets training tables project accuracy frameworks classroom marking".split():
    module = importlib.import_module(f"benchmarks.{name}")
    print(f"\n== {name}: {module.__doc__}", flush=True)
    module.main()

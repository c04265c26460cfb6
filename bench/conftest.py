"""Saved runs name the CPU path, since runs on two paths are not to be compared."""

import cardcore as cc


def pytest_benchmark_update_machine_info(config, machine_info):
    machine_info["cardcore_cpu_path"] = cc.cpu_path()

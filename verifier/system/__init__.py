"""What differs between Windows and the other systems. Each module here gives the same names."""

import sys

if sys.platform == "win32":
    from verifier.system import windows as this_system
else:
    from verifier.system import posix as this_system

IS_WINDOWS = sys.platform == "win32"

allow_open_files = this_system.allow_open_files
birth = this_system.birth
deleted_on_exit = this_system.deleted_on_exit
flush_one = this_system.flush_one
hand_to_folders_owner = this_system.hand_to_folders_owner
hold_stop_signals = this_system.hold_stop_signals
largest_file_bytes = this_system.largest_file_bytes
no_signals = this_system.no_signals
on_stop_signals = this_system.on_stop_signals
run = this_system.run
try_lock = this_system.try_lock
unlock = this_system.unlock
Tether = this_system.Tether

"""A stand-in for systemd-logind on the lab's private bus.

It has only the part that the kubelet's shutdown manager uses. A line on
standard input announces a shutdown; "released" is printed when the kubelet
drops its lock.
"""
import os
import sys

import dbus
import dbus.mainloop.glib
import dbus.service
from gi.repository import GLib

MANAGER = "org.freedesktop.login1.Manager"
PROPERTIES = "org.freedesktop.DBus.Properties"
INHIBIT_DELAY_MAX_USEC = 3600 * 10**6


def report_release(descriptor, condition):
    print("released", flush=True)
    return GLib.SOURCE_REMOVE


class Logind(dbus.service.Object):
    @dbus.service.method(MANAGER, in_signature="ssss", out_signature="h")
    def Inhibit(self, what, who, why, mode):
        ours, theirs = os.pipe()
        GLib.io_add_watch(ours, GLib.IO_HUP, report_release)
        lock = dbus.types.UnixFd(theirs)
        os.close(theirs)
        return lock

    @dbus.service.method(PROPERTIES, in_signature="ss", out_signature="v")
    def Get(self, interface, name):
        return dbus.UInt64(INHIBIT_DELAY_MAX_USEC)

    @dbus.service.signal(MANAGER, signature="b")
    def PrepareForShutdown(self, active):
        pass

    def announce_shutdown(self, descriptor, condition):
        if not sys.stdin.readline():
            return GLib.SOURCE_REMOVE
        self.PrepareForShutdown(True)
        return GLib.SOURCE_CONTINUE


dbus.mainloop.glib.DBusGMainLoop(set_as_default=True)
bus_name = dbus.service.BusName("org.freedesktop.login1", dbus.SystemBus())
logind = Logind(bus_name, "/org/freedesktop/login1")
GLib.io_add_watch(0, GLib.IO_IN, logind.announce_shutdown)
GLib.MainLoop().run()

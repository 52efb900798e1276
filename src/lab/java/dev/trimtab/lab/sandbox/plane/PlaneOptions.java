package dev.trimtab.lab.sandbox.plane;

import java.util.List;

/**
 * What differs from the usual control plane. Extra flags come last, and so win.
 *
 * @param controllers those that kube-controller-manager runs
 * @param audit whether the API server logs each write
 * @param yielding whether the programs give way to others on this machine, as if they had a machine of their own
 */
public record PlaneOptions(
        List<String> controllers,
        boolean audit,
        boolean yielding,
        List<String> apiServerFlags,
        List<String> controllerManagerFlags,
        List<String> schedulerFlags) {}

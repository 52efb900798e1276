package dev.trimtab.sandbox.plane;

import java.util.List;

/**
 * What differs from the usual control plane. Extra flags come last, and so win.
 *
 * @param hpaController whether Kubernetes' own HPA controller runs
 * @param audit whether the API server logs each write
 */
public record PlaneOptions(
        boolean hpaController,
        boolean audit,
        List<String> apiServerFlags,
        List<String> controllerManagerFlags,
        List<String> schedulerFlags) {}

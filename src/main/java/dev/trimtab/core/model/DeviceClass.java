package dev.trimtab.core.model;

import java.util.List;

/** The CEL expressions that a device of the class satisfies. */
public record DeviceClass(List<String> selectors) {}

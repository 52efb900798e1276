package dev.trimtab.core.model;

/**
 * An object that its decoder refused.
 *
 * @param node where it runs, if it is a pod that has a node; otherwise empty
 */
public record Unreadable(Ref object, String problem, String node) {}

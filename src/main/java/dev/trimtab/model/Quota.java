package dev.trimtab.model;

/** A ResourceQuota. Its {@code scopes} appear as requirements of the scope selector, keyed by scope name. */
public record Quota(Key key, Resources hard, Resources used, Selector scopes) {}

package dev.trimtab.core.model;

/**
 * One entry of a pod's {@code resourceClaims}.
 *
 * @param source the name of a ResourceClaimTemplate, or else of a ResourceClaim that pods share
 */
public record PodClaim(String name, String source, boolean fromTemplate) {}

package dev.trimtab.core.model;

import java.util.Map;

public record Namespace(String name, String uid, Map<String, String> labels) {}

package dev.trimtab.model;

import java.util.Map;

public record Namespace(String name, String uid, Map<String, String> labels) {}

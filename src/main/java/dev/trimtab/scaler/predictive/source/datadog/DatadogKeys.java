package dev.trimtab.scaler.predictive.source.datadog;

import java.util.Map;

/** An organisation's API key, and the application key that reading needs as well. */
public record DatadogKeys(String apiKey, String applicationKey) {
    Map<String, String> toSubmit() {
        return Map.of("DD-API-KEY", apiKey);
    }

    Map<String, String> toRead() {
        return Map.of("DD-API-KEY", apiKey, "DD-APPLICATION-KEY", applicationKey);
    }

    /** A server or proxy may quote the request in its error. */
    String hiddenIn(String text) {
        return text.replace(apiKey, "***").replace(applicationKey, "***");
    }

    @Override
    public String toString() {
        return "Datadog keys";
    }
}

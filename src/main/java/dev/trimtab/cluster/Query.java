package dev.trimtab.cluster;

import com.google.common.net.UrlEscapers;
import dev.trimtab.model.Key;

/** Which objects to list or watch. An empty namespace or selector does not narrow. */
public record Query(Kind kind, String namespace, String labelSelector, String fieldSelector) {
    public static Query all(Kind kind) {
        return new Query(kind, "", "", "");
    }

    /** One object. RBAC can grant such a list or watch by name. */
    public static Query named(Kind kind, Key key) {
        return all(kind).in(key.namespace()).withFields("metadata.name=" + key.name());
    }

    public Query in(String newNamespace) {
        return new Query(kind, newNamespace, labelSelector, fieldSelector);
    }

    public Query withLabels(String selector) {
        return new Query(kind, namespace, selector, fieldSelector);
    }

    public Query withFields(String selector) {
        return new Query(kind, namespace, labelSelector, selector);
    }

    /** Gives {@code &name=value}, or nothing for an empty value. */
    public static String parameter(String name, String value) {
        return value.isEmpty()
                ? ""
                : "&" + name + "=" + UrlEscapers.urlFormParameterEscaper().escape(value);
    }

    String path(String parameters) {
        return kind.path(namespace) + "?" + parameters + parameter("labelSelector", labelSelector)
                + parameter("fieldSelector", fieldSelector);
    }
}

package dev.trimtab.platform.cluster;

import com.google.common.collect.Sets;
import com.google.common.net.UrlEscapers;
import dev.trimtab.core.model.Key;
import java.util.Set;

/**
 * Which objects to list or watch. An empty namespace or selector does not narrow.
 *
 * @param unread names of objects and lists that are not parsed, wherever they are
 * @param optional whether a watch that RBAC forbids counts as one that finds nothing
 */
public record Query(
        Kind kind,
        String namespace,
        String labelSelector,
        String fieldSelector,
        boolean whole,
        Set<String> unread,
        boolean optional) {
    public static Query all(Kind kind) {
        return new Query(kind, "", "", "", true, Set.of("managedFields"), false);
    }

    /** The objects of one name. RBAC can grant such a list or watch by name. */
    public static Query named(Kind kind, Key key) {
        return all(kind).in(key.namespace()).withFields("metadata.name=" + key.name());
    }

    public Query in(String newNamespace) {
        return new Query(kind, newNamespace, labelSelector, fieldSelector, whole, unread, optional);
    }

    public Query withLabels(String selector) {
        return new Query(kind, namespace, selector, fieldSelector, whole, unread, optional);
    }

    public Query withFields(String selector) {
        return new Query(kind, namespace, labelSelector, selector, whole, unread, optional);
    }

    /** Has the server leave out all but {@code metadata}, which for a node is most of its size. */
    public Query metadataOnly() {
        return new Query(kind, namespace, labelSelector, fieldSelector, false, unread, optional);
    }

    public Query without(Set<String> names) {
        return new Query(
                kind, namespace, labelSelector, fieldSelector, whole, Set.copyOf(Sets.union(unread, names)), optional);
    }

    /** Keeps who wrote to an object and when, though not to which fields. */
    public Query withManagedFields() {
        return new Query(kind, namespace, labelSelector, fieldSelector, whole, Set.of("fieldsV1"), optional);
    }

    public Query ifAllowed() {
        return new Query(kind, namespace, labelSelector, fieldSelector, whole, unread, true);
    }

    /** Without the selectors that make the server search. One by name stays, since RBAC may demand it. */
    Query unselected() {
        return withLabels("").withFields(fieldSelector.startsWith("metadata.name=") ? fieldSelector : "");
    }

    /** Gives {@code &name=value}, or nothing for an empty value. */
    public static String parameter(String name, String value) {
        return value.isEmpty()
                ? ""
                : "&" + name + "=" + UrlEscapers.urlFormParameterEscaper().escape(value);
    }

    String accept(boolean list) {
        String partial = ";as=PartialObjectMetadata" + (list ? "List" : "") + ";g=meta.k8s.io;v=v1,";
        return whole ? ApiServer.JSON : ApiServer.JSON + partial + ApiServer.JSON;
    }

    String path(String parameters) {
        return kind.path(namespace) + "?" + parameters + parameter("labelSelector", labelSelector)
                + parameter("fieldSelector", fieldSelector);
    }
}

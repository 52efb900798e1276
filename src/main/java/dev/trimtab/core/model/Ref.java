package dev.trimtab.core.model;

/** Names one object, as an Event does. The UID is empty where it is not known. */
public record Ref(String apiVersion, String kind, Key key, String uid) {
    /** The same object as users name it: by kind, namespace and name. */
    public Id id() {
        return new Id(kind, key);
    }

    public String group() {
        return apiVersion.contains("/") ? apiVersion.substring(0, apiVersion.indexOf('/')) : "";
    }

    @Override
    public String toString() {
        return id().toString();
    }

    public record Id(String kind, Key key) {
        @Override
        public String toString() {
            return kind + " " + key;
        }
    }
}

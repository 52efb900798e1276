package dev.trimtab.core.model;

/** A job that could not be done, for a cause that one line explains. A command exits with status 1. */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Failure(String message) {
        super(message);
    }

    public Failure(String message, Throwable cause) {
        super(message, cause);
    }
}

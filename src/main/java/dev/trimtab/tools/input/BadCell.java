package dev.trimtab.tools.input;

/** Says what is wrong with a cell's text. {@link Row} adds the file, line, column and the text itself. */
final class BadCell extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadCell(String predicate) {
        super(predicate, null, false, false);
    }
}

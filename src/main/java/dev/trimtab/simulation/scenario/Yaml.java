package dev.trimtab.simulation.scenario;

import dev.trimtab.model.BadInput;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Parses a scenario's text within fixed limits, and keeps the line of each value. */
final class Yaml {
    static final int MOST_BYTES = 4 << 20;
    private static final int DEEPEST = 50;
    private static final int MOST_VALUES = 500_000;

    private final String file;
    private int values;

    private Yaml(String file) {
        this.file = file;
    }

    /** The documents that are not empty. */
    static List<Field> documents(String file, String text) {
        LoaderOptions limits = new LoaderOptions();
        limits.setCodePointLimit(MOST_BYTES);
        limits.setNestingDepthLimit(DEEPEST);
        // What aliases expand to is counted below, which bounds the work better than their number does.
        limits.setMaxAliasesForCollections(MOST_VALUES);
        Yaml yaml = new Yaml(file);
        List<Field> documents = new ArrayList<>();
        try {
            for (Node root : new org.yaml.snakeyaml.Yaml(limits).composeAll(new StringReader(text))) {
                yaml.check(root, 0);
                if (!root.getTag().equals(Tag.NULL)) {
                    documents.add(new Field(file, "", root.getStartMark().getLine() + 1, root));
                }
            }
        } catch (MarkedYAMLException e) {
            throw yaml.fault(e.getProblemMark(), "not YAML: " + e.getProblem());
        } catch (YAMLException e) {
            throw new BadInput(file + ": " + e.getMessage(), e);
        }
        return documents;
    }

    private void check(Node node, int depth) {
        if (depth > DEEPEST) {
            throw fault(node.getStartMark(), "values are nested more than " + DEEPEST + " deep");
        }
        if (++values > MOST_VALUES) {
            throw fault(node.getStartMark(), "more than " + MOST_VALUES + " values, with aliases expanded");
        }
        if (node instanceof SequenceNode list) {
            list.getValue().forEach(item -> check(item, depth + 1));
        } else if (node instanceof MappingNode map) {
            Set<String> names = new HashSet<>();
            for (NodeTuple entry : map.getValue()) {
                Mark at = entry.getKeyNode().getStartMark();
                if (!(entry.getKeyNode() instanceof ScalarNode key)
                        || key.getTag().equals(Tag.MERGE)) {
                    throw fault(at, "a key must be plain text, and << is not supported");
                }
                if (!names.add(key.getValue())) {
                    throw fault(at, key.getValue() + ": is given twice");
                }
                check(entry.getValueNode(), depth + 1);
            }
        }
    }

    private BadInput fault(Mark at, String problem) {
        return new BadInput(file + ": line " + (at.getLine() + 1) + ": " + problem);
    }
}

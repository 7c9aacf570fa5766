package bindgen_package;

import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the resources in a value, and checks that handles may move to a longer-lived manager. */
final class BindgenEscape {
    private BindgenEscape() {}

    /** Looks through collections, maps, arrays, optionals and records, nested to any depth. */
    static List<AutoCloseable> resourcesIn(Object value) {
        if (value instanceof Handle handle) {
            return List.of(handle);
        }
        List<AutoCloseable> found = new ArrayList<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Object> queue = new ArrayList<>(Collections.singleton(value));
        for (int i = 0; i < queue.size(); i++) {
            Object item = queue.get(i);
            if (item != null && seen.add(item)) {
                if (item instanceof AutoCloseable resource) {
                    found.add(resource);
                }
                queue.addAll(contents(item));
            }
        }
        return found;
    }

    private static Collection<?> contents(Object value) {
        if (value instanceof Collection<?> collection) {
            return collection;
        } else if (value instanceof Map<?, ?> map) {
            return List.of(map.keySet(), map.values());
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return Arrays.asList(entry.getKey(), entry.getValue());
        } else if (value instanceof Object[] array) {
            return Arrays.asList(array);
        } else if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        }
        return value instanceof Record ? components(value) : List.of();
    }

    private static List<Object> components(Object value) {
        List<Object> components = new ArrayList<>();
        for (RecordComponent component : value.getClass().getRecordComponents()) {
            if (!component.getType().isPrimitive() && component.getAccessor().trySetAccessible()) {
                try {
                    components.add(component.getAccessor().invoke(value));
                } catch (ReflectiveOperationException e) {
                    throw new IllegalArgumentException("Cannot read " + component, e);
                }
            }
        }
        return components;
    }

    /**
     * Throws if one of the handles needs another that a manager below the target would close first.
     * Owned handles among them count as having moved. Needs the graph's lock.
     */
    static void check(List<Handle> handles, BindgenRoster target) {
        Set<BindgenNode> moving = new HashSet<>();
        for (Handle handle : handles) {
            if (!handle.bindgenIsBorrowed()) {
                moving.add(handle.bindgenNode);
            }
        }
        Set<BindgenNode> seen = new HashSet<>();
        Deque<BindgenNode> stack = new ArrayDeque<>();
        for (Handle handle : handles) {
            stack.push(handle.bindgenNode);
            while (!stack.isEmpty()) {
                BindgenNode node = stack.pop();
                if (!seen.add(node)) {
                    continue;
                }
                BindgenRoster roster = moving.contains(node) ? target : node.roster;
                if (roster != null && roster != target && roster.isWithin(target)) {
                    throw new IllegalStateException(
                            handle.bindgenName + " would outlive the " + node.type.name
                                    + " that it depends on; move that first, or both together");
                }
                for (var edge = node.dependencies; edge != null; edge = edge.nextDependency) {
                    stack.push(edge.dependency);
                }
            }
        }
    }
}

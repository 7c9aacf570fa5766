package app;

import example.tiny.Tiny;

public final class Consumer {
    private Consumer() {}

    public static void main(String[] args) {
        System.out.println(Tiny.class.getModule().getName() + " " + Tiny.add(40, 2));
    }
}

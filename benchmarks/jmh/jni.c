/* The native half of bench.Jni. */
#include <jni.h>

#include "tally.h"

#define METHOD(result, name, ...) JNIEXPORT result JNICALL Java_bench_Jni_##name(JNIEnv *env, jclass cls, __VA_ARGS__)

static jlong made(JNIEnv *env, int status, tally_counter *counter) {
    if (status != TALLY_OK) {
        (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/OutOfMemoryError"), "tally");
    }
    return (jlong)counter;
}

METHOD(jint, add, jint a, jint b) { return tally_add(a, b); }

/* The usual way to pass a string. */
METHOD(jint, initial, jstring text) {
    const char *bytes = (*env)->GetStringUTFChars(env, text, NULL);
    if (!bytes) {
        return 0;
    }
    jint result = tally_initial(bytes);
    (*env)->ReleaseStringUTFChars(env, text, bytes);
    return result;
}

/* The fast way: one call into the JVM, and no malloc. HotSpot writes the terminator. */
METHOD(jint, initialOnStack, jstring text, jint length) {
    char bytes[3 * 256 + 1];
    if (length > 256) {
        return Java_bench_Jni_initial(env, cls, text);
    }
    (*env)->GetStringUTFRegion(env, text, 0, length, bytes);
    return tally_initial(bytes);
}

METHOD(jlong, create, jlong value) {
    tally_counter *counter;
    int status = tally_counter_new(value, &counter);
    return made(env, status, counter);
}

METHOD(void, free, jlong counter) { tally_counter_free((tally_counter *)counter); }

METHOD(jlong, value, jlong counter) { return tally_counter_value((tally_counter *)counter); }

METHOD(jlong, copy, jlong counter) {
    tally_counter *copy;
    int status = tally_counter_copy((tally_counter *)counter, &copy);
    return made(env, status, copy);
}

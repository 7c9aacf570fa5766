#include "shop.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define TEXT(literal)                                                                                        \
    { literal, sizeof literal - 1 }
#define SAME(text, literal)                                                                                  \
    ((text).size == sizeof literal - 1 && !memcmp((text).data, literal, sizeof literal))

enum { THREADS = 4, ROUNDS = 300 };

static shop_pipeline *shop;
static shop_till *till;

static void raised(shop_error *error, shop_error_kind kind, const char *message, const char *file, int line) {
    assert(error);
    if (error->kind == kind && strstr(error->message, message) && !strcmp(error->file, file) &&
        error->line == line)
        return shop_free(error);
    fprintf(stderr, "%s: %s at %s:%d\n", error->type_name, error->message, error->file, error->line);
    assert(false);
}

static void values(void) {
    shop_error *error;
    shop_str words[] = {TEXT("茶"), TEXT("-"), TEXT("a\0b"), TEXT("茶")};
    const shop_order_list *orders =
        shop_pipeline_parse(shop, &(shop_str_list){words, 3}, SHOP_SIZE_LARGE, NULL, &error);
    assert(!error && orders->size == 2 && SAME(*orders->data[1].note, "a\0b") && !orders->data[1].tip);
    assert(orders->data[1].pieces == 3 && orders->data[1].size == SHOP_SIZE_LARGE);

    const shop_float_str_tuple *bill = shop_pipeline_bill(shop, orders->data, 0.5, &words[1], NULL);
    assert(bill->item1 == 15.5 && SAME(bill->item2, "-"));
    assert(!shop_pipeline_bill(shop, &orders->data[1], 0, &words[1], &error));
    assert(shop_error_is(error, SHOP_LOOKUP_ERROR) && !shop_error_is(error, SHOP_VALUE_ERROR));
    raised(error, SHOP_NOT_FOR_SALE, "'a\\x00b'", "prices.py", 12);
    shop_free(bill), shop_free(orders);

    const shop_str_int_list_dict *places = shop_pipeline_positions(shop, &(shop_str_list){words, 4}, NULL);
    assert(places->size == 3 && SAME(places->data[0].key, "茶") && places->data[0].value.data[1] == 3);
    shop_free(places);

    shop_str_int_entry stock[] = {{TEXT("a"), 1}, {TEXT("b"), 2}};
    shop_int_list rows[] = {{NULL, 0}, {(int64_t[]){2, 7}, 2}};
    const shop_str_set *names =
        shop_pipeline_stocked(shop, &(shop_str_int_dict){stock, 2}, &(shop_int_set){rows[1].data, 2}, NULL);
    assert(names->size == 1 && SAME(names->data[0], "b"));
    const int64_t *found = shop_pipeline_find(shop, &(shop_int_list_list){rows, 2}, &(int64_t){7}, NULL);
    assert(*found == 1 && !shop_pipeline_find(shop, &(shop_int_list_list){rows, 2}, NULL, &error) && !error);
    shop_free(names), shop_free(found);

    const shop_bytes_list *chunks =
        shop_pipeline_chunks(shop, &(shop_bytes){(const uint8_t *)"abc", 3}, 2, NULL);
    assert(chunks->size == 2 && SAME(chunks->data[1], "c"));
    shop_free(chunks);

    const shop_json *json = shop_pipeline_boxed(shop, &(shop_json)TEXT("[1.5,null,\"é\"]"), NULL);
    assert(SAME(*json, "{\"value\": [1.5, null, \"é\"]}"));
    shop_free(json);
}

static void failures(void) {
    shop_error *error;
    shop_str words[] = {TEXT("tea"), TEXT("\xff")};
    shop_line line = {TEXT("tea"), -1};
    shop_order order = {{&line, 1}, SHOP_SIZE_SMALL, words, NULL, 0};
    assert(!shop_pipeline_bill(shop, &order, 0, words, &error));
    raised(error, SHOP_VALUE_ERROR, "less than nothing", "shop.py", 34);
    order.size = (shop_size)7;
    assert(!shop_pipeline_bill(shop, &order, 0, words, &error));
    assert(!strcmp(error->message, "7 is not a valid Size")), shop_free(error);
    assert(!shop_pipeline_positions(shop, &(shop_str_list){words, 2}, &error));
    raised(error, SHOP_UNICODE_DECODE_ERROR, "0xff", "shop.py", 47);
    assert(!shop_pipeline_positions(shop, NULL, &error));
    raised(error, SHOP_TYPE_ERROR, "null", "shop.py", 47);
    assert(!shop_pipeline_positions(shop, &(shop_str_list){NULL, 2}, NULL));
    assert(!shop_pipeline_positions(NULL, NULL, &error) && error->kind == SHOP_TYPE_ERROR), shop_free(error);
    assert(!shop_pipeline_chunks(shop, &(shop_bytes){(const uint8_t *)"ab\xff", 3}, 2, &error));
    raised(error, SHOP_VALUE_ERROR, "starts with \\x00\\ud800", "shop.py", 68);
    assert(!shop_pipeline_boxed(shop, &(shop_json)TEXT("[[1],"), &error));
    raised(error, SHOP_JSON_DECODE_ERROR, "Expecting value", "shop.py", 76);
}

static void *work(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        values(), failures();
        assert(shop_till_price(till, &(shop_str)TEXT("tea"), NULL) == 3);
        if (round >= ROUNDS / 2) shop_till_sell(till, &(shop_str)TEXT("tea"), NULL);
    }
    return unused;
}

int main(void) {
    pthread_t threads[THREADS];
    shop_str names[] = {TEXT("tea"), TEXT("gold")};
    shop_error *error;
    assert(!shop_pipeline_new(0, &error) && error->kind == SHOP_VALUE_ERROR), shop_free(error);
    assert(!shop_till_new(&(shop_str_list){names, 2}, 0, 1, &error));
    raised(error, SHOP_NOT_FOR_SALE, "'gold'", "prices.py", 12);
    shop = shop_pipeline_new(1, NULL);
    till = shop_till_new(&(shop_str_list){names, 1}, 10, 1, NULL);
    for (int k = 0; k < THREADS; k++) pthread_create(&threads[k], NULL, work, NULL);
    for (int k = 0; k < THREADS; k++) pthread_join(threads[k], NULL);
    assert(shop_till_taken(till, NULL) == 10 + 3 * THREADS * ROUNDS / 2);
    assert(!shop_pipeline_depth(shop, -1, &error));
    raised(error, SHOP_RECURSION_ERROR, "recursion", "shop.py", 72);
    shop_till_free(till), shop_pipeline_free(shop);
    puts("done");
}

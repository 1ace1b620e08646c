<?php

use Catalogue\Products;
use Slim\Factory\AppFactory;
use Slim\Routing\RouteCollectorProxy;

require __DIR__ . '/../vendor/autoload.php';

$products = new Products(new PDO(getenv('DATABASE_DSN')));

$app = AppFactory::create();
$app->group('/products', function (RouteCollectorProxy $group) use ($products) {
    $group->get('', [$products, 'list']);
    $group->get('/{id:[0-9]+}', [$products, 'show']);
});
$app->run();

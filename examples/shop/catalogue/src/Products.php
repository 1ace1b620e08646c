<?php

namespace Catalogue;

use PDO;
use Psr\Http\Message\ResponseInterface as Response;
use Psr\Http\Message\ServerRequestInterface as Request;

final class Products
{
    public function __construct(private PDO $database)
    {
    }

    public function list(Request $request, Response $response): Response
    {
        $rows = $this->database->query('SELECT id, name FROM products ORDER BY name')->fetchAll();
        $response->getBody()->write(json_encode($rows));

        return $response;
    }

    public function show(Request $request, Response $response, array $route): Response
    {
        $statement = $this->database->prepare('SELECT id, name, price FROM products WHERE id = ?');
        $statement->execute([$route['id']]);
        $response->getBody()->write(json_encode($statement->fetch()));

        return $response;
    }
}

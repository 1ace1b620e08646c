import axios from "axios";
import { Router } from "express";
import { Pool } from "pg";
import { announce, Events } from "./events";

const database = new Pool({ connectionString: process.env.DATABASE_URL });
const catalogue = axios.create({ baseURL: process.env.CATALOGUE_URL });

export const orders = Router();

orders.post("/", async function placeOrder(request, response) {
  const { data: product } = await catalogue.get(`/products/${request.body.productId}`);
  const { rows } = await database.query("INSERT INTO orders (product_id, address) VALUES ($1, $2) RETURNING id", [
    product.id,
    request.body.address,
  ]);
  await announce(Events.OrderPlaced, { orderId: rows[0].id });
  response.status(201).json(rows[0]);
});

orders.get("/:id", async function showOrder(request, response) {
  const { rows } = await database.query("SELECT id, product_id, address FROM orders WHERE id = $1", [request.params.id]);
  response.json(rows[0]);
});
